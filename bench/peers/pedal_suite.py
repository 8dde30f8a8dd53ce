"""Eight assertions for Pedal: one run of the script, five computer moves, two user moves and a match."""

from pedal import assert_equal, assert_output_contains, call, run, verify

verify()
run(inputs=["2", "3", "1", "2", "1", "3", "2", "2", "4", "3", "2"], threaded=True)
for pile, limit in [(7, 3), (14, 4), (2, 2), (3, 5), (8, 3)]:
    assert_equal(call("computador_escolhe_jogada", pile, limit), pile % (limit + 1) or limit, score="+10%")
for pile, limit, keys in [(9, 2, ["3", "0", "-2", "1"]), (3, 5, ["4", "1"])]:
    assert_equal(call("usuario_escolhe_jogada", pile, limit, inputs=keys), 1, score="+15%")
assert_output_contains(call("partida", inputs=["5", "3", "2"]), "computador ganhou", score="+20%")
