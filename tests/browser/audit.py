"""axe-core's rules, run on a page."""

# Folded parts are opened first, since axe skips what is hidden. WCAG 2.2's target size is off by default.
_AUDIT = """async () => {
  document.querySelectorAll("details").forEach((part) => { part.open = true; });
  const { violations } = await axe.run({ preload: false, rules: { "target-size": { enabled: true } } });
  return violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html}`));
}"""


def violations(page, axe):
    page.evaluate(axe)
    return page.evaluate(_AUDIT)
