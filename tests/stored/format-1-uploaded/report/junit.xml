<?xml version="1.0" encoding="utf-8"?>
<testsuites name="dobro">
<testsuite name="dobro.Ana Lima_1" tests="3" failures="0" errors="0" skipped="0">
<testcase classname="dobro.Ana Lima_1" name="file.compiles"/>
<testcase classname="dobro.Ana Lima_1" name="small"/>
<testcase classname="dobro.Ana Lima_1" name="drawn"/>
</testsuite>
<testsuite name="dobro.Bia Souza_2" tests="3" failures="1" errors="0" skipped="0">
<testcase classname="dobro.Bia Souza_2" name="file.compiles"/>
<testcase classname="dobro.Bia Souza_2" name="small"/>
<testcase classname="dobro.Bia Souza_2" name="drawn"><failure message="failed">dobro gives the right result&#10;dobro(25) returned 10; expected 50.</failure></testcase>
</testsuite>
<testsuite name="dobro.Caio Reis_3" tests="3" failures="0" errors="0" skipped="0">
<testcase classname="dobro.Caio Reis_3" name="file.compiles"/>
<testcase classname="dobro.Caio Reis_3" name="small"/>
<testcase classname="dobro.Caio Reis_3" name="drawn"/>
</testsuite>
<testsuite name="dobro.davi-melo-4" tests="1" failures="1" errors="0" skipped="0">
<testcase classname="dobro.davi-melo-4" name="(submission)"><failure message="absent">Nothing was handed in.</failure></testcase>
</testsuite>
<testsuite name="dobro.eva-prado-5" tests="1" failures="1" errors="0" skipped="0">
<testcase classname="dobro.eva-prado-5" name="(submission)"><failure message="absent">Nothing was handed in.</failure></testcase>
</testsuite>
</testsuites>
