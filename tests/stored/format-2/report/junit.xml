<?xml version="1.0" encoding="utf-8"?>
<testsuites name="lista">
<testsuite name="lista.Ana Lima_1" tests="6" failures="0" errors="0" skipped="0">
<testcase classname="lista.Ana Lima_1" name="triplo.file.compiles"/>
<testcase classname="lista.Ana Lima_1" name="triplo.small"/>
<testcase classname="lista.Ana Lima_1" name="triplo.drawn"/>
<testcase classname="lista.Ana Lima_1" name="dobro.file.compiles"/>
<testcase classname="lista.Ana Lima_1" name="dobro.small"/>
<testcase classname="lista.Ana Lima_1" name="dobro.drawn"/>
</testsuite>
<testsuite name="lista.Bia Souza_2" tests="6" failures="1" errors="0" skipped="0">
<testcase classname="lista.Bia Souza_2" name="triplo.file.compiles"/>
<testcase classname="lista.Bia Souza_2" name="triplo.small"/>
<testcase classname="lista.Bia Souza_2" name="triplo.drawn"/>
<testcase classname="lista.Bia Souza_2" name="dobro.file.compiles"/>
<testcase classname="lista.Bia Souza_2" name="dobro.small"/>
<testcase classname="lista.Bia Souza_2" name="dobro.drawn"><failure message="failed">dobro: dobro gives the right result&#10;dobro(25) returned 10; expected 50.&#10;Your instructor set this result. Reason: Half right.&#10;dobro.py, line 2: The value 10 came from this return.</failure></testcase>
</testsuite>
<testsuite name="lista.Caio Reis_3" tests="6" failures="0" errors="0" skipped="0">
<testcase classname="lista.Caio Reis_3" name="triplo.file.compiles"/>
<testcase classname="lista.Caio Reis_3" name="triplo.small"/>
<testcase classname="lista.Caio Reis_3" name="triplo.drawn"/>
<testcase classname="lista.Caio Reis_3" name="dobro.file.compiles"/>
<testcase classname="lista.Caio Reis_3" name="dobro.small"/>
<testcase classname="lista.Caio Reis_3" name="dobro.drawn"/>
</testsuite>
<testsuite name="lista.Davi Melo_4" tests="6" failures="1" errors="0" skipped="2">
<testcase classname="lista.Davi Melo_4" name="triplo.file.compiles"><failure message="failed">triplo: not handed in&#10;This exercise was not handed in, so it earns no points.</failure></testcase>
<testcase classname="lista.Davi Melo_4" name="triplo.small"><skipped message="blocked">triplo: triplo gives the right result&#10;This exercise was not handed in, so it earns no points.</skipped></testcase>
<testcase classname="lista.Davi Melo_4" name="triplo.drawn"><skipped message="blocked">triplo: triplo gives the right result&#10;This exercise was not handed in, so it earns no points.</skipped></testcase>
<testcase classname="lista.Davi Melo_4" name="dobro.file.compiles"/>
<testcase classname="lista.Davi Melo_4" name="dobro.small"/>
<testcase classname="lista.Davi Melo_4" name="dobro.drawn"/>
</testsuite>
<testsuite name="lista.eva-prado-5" tests="1" failures="1" errors="0" skipped="0">
<testcase classname="lista.eva-prado-5" name="(submission)"><failure message="absent">Nothing was handed in.</failure></testcase>
</testsuite>
</testsuites>
