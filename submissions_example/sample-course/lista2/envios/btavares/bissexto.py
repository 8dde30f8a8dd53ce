a=int(input('ano: '))
b=a%400==0 if a%100==0 else a%4==0
print('é bissexto' if b else 'não é bissexto')
