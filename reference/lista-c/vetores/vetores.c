int maior(int v[], int n) {
    int resultado = v[0];
    for (int i = 1; i < n; i++)
        if (v[i] > resultado)
            resultado = v[i];
    return resultado;
}

void inverte(int v[], int n) {
    for (int i = 0; i < n / 2; i++) {
        int guardado = v[i];
        v[i] = v[n - 1 - i];
        v[n - 1 - i] = guardado;
    }
}
