int maior(int v[], int n) {
    if (n == 1)
        return v[0];
    int resto = maior(v + 1, n - 1);
    return v[0] > resto ? v[0] : resto;
}
