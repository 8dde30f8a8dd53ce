def qs(v):
  if len(v)<2: return v
  p=v[0]
  return qs([x for x in v[1:] if x<p])+[p]+qs([x for x in v[1:] if x>=p])

def mediana(numeros):
  v=qs(numeros)
  k=len(v)//2
  return v[k] if len(v)%2 else (v[k]+v[k-1])/2
