def computador_escolhe_jogada(n, m):
    r = n % (m + 1);
    if (r != 0):
        return r;
    else:
        return m;

def usuario_escolhe_jogada(n, m):
    q = int(input("Quantas peças você vai tirar? "));
    while ((q < 1) or (q > m) or (q > n)):
        q = int(input("Oops! Jogada inválida! Tente de novo. "));
    return q;

def partida():
    n = int(input("Quantas peças? "));
    m = int(input("Limite de peças por jogada? "));
    flag = 1;
    if (n % (m + 1) == 0):
        flag = 0;
        print("Você começa!");
    else:
        print("Computador começa!");
    while (n > 0):
        if (flag == 0):
            q = usuario_escolhe_jogada(n, m);
            print("Você tirou", q, "peças.");
            flag = 1;
        else:
            q = computador_escolhe_jogada(n, m);
            print("O computador tirou", q, "peças.");
            flag = 0;
        n = n - q;
    if (flag == 0):
        print("Fim do jogo! O computador ganhou!");
    else:
        print("Fim do jogo! Você ganhou!");

def campeonato():
    user = 0;
    cpu = 0;
    i = 0;
    while (i < 3):
        i = i + 1;
        print("**** Rodada", i, "****");
        if (partida() == "computador"):
            cpu = cpu + 1;
        else:
            user = user + 1;
    print("**** Final do campeonato! ****");
    print("Placar: Você", user, "X", cpu, "Computador");

print("Bem-vindo ao jogo do NIM! Escolha:");
print("1 - para jogar uma partida isolada");
opt = int(input("2 - para jogar um campeonato "));
if (opt == 1):
    partida();
else:
    campeonato();
