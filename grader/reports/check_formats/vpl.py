from grader.reports.vpl import vpl_text

render = vpl_text
