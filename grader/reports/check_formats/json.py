from grader.reports.results_json import results_json

render = results_json
