def qs(v):
  if len(v)<2: return v
  return qs([x for x in v if x<v[0]])+qs([x for x in v if x>=v[0]])

def mediana(numeros):
  v=qs(numeros)
  k=len(v)//2
  return v[k] if len(v)%2 else (v[k]+v[k-1])/2
