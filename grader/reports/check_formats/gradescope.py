from grader.reports.gradescope import gradescope_json

render = gradescope_json
