def acha(v, f):
    p = 0
    i = 1
    while i <= f:
        if v[i] > v[p]:
            p = i
        i = i + 1
    return p
def mediana(numeros):
    q = 0
    v = []
    for a in numeros:
        v = v + [a]
        q = q + 1
    # empurra o grandão para o fundo
    f = q - 1
    while f > 0:
        p = acha(v, f)
        t = v[f]
        v[f] = v[p]
        v[p] = t
        f = f - 1
    c = int((q - 1) / 2)
    r = v[c]
    if c * 2 + 1 != q:
        r = r + v[c + 1]
        r = r * 0.5
    return r
