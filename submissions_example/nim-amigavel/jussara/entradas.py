# leitura do teclado, usada pelo jogo

def inteiro(pergunta, serve, aviso="Não entendi. Digite de novo."):
    try:
        valor = int(input(pergunta + " "))
    except ValueError:
        valor = None
    if valor != None and serve(valor):
        return valor
    print(aviso)
    return inteiro(pergunta, serve, aviso)
