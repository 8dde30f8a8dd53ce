from grader.reports.junit import junit_xml

render = junit_xml
