# Programa que acha a mediana
def posicao_do_maior(lista_atual, ultima_posicao):
    posicao_maior = 0
    contador = 1
    while contador <= ultima_posicao:
        if lista_atual[contador] > lista_atual[posicao_maior]:
            posicao_maior = contador
        contador = contador + 1
    return posicao_maior

def mediana(numeros):
    lista_nova = []
    quantidade = 0
    for numero_atual in numeros:
        lista_nova = lista_nova + [numero_atual]
        quantidade = quantidade + 1

    # empurra o grandão para o fundo
    ultima_posicao = quantidade - 1
    while ultima_posicao > 0:
        posicao_maior = posicao_do_maior(lista_nova, ultima_posicao)
        guardado = lista_nova[ultima_posicao]
        lista_nova[ultima_posicao] = lista_nova[posicao_maior]
        lista_nova[posicao_maior] = guardado
        ultima_posicao = ultima_posicao - 1

    posicao_meio = int((quantidade - 1) / 2)
    valor_final = lista_nova[posicao_meio]
    if posicao_meio * 2 + 1 != quantidade:
        valor_final = valor_final + lista_nova[posicao_meio + 1]
        valor_final = valor_final * 0.5
    return valor_final
