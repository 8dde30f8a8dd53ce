int maior(int v[], int n) {
    int m = v[0];
    for (int i = 0; i < n; i++)
        if (v[i] > m) m = v[i];
    return m;
}

void inverte(int v[], int n) {
    for (int i = 0; i < n / 2; i++) {
        int aux = v[i];
        v[i] = v[n - i];
        v[n - i] = aux;
    }
}
