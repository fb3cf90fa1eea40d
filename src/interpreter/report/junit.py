"""The results of `rulesrun test` as JUnit XML, which CI services show test by test."""

from __future__ import annotations

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from interpreter.diagnostics import printable
from interpreter.testing.findings import Finding
from interpreter.testing.suite import Case, Report


def as_xml(reports: Sequence[tuple[str, Report | str]]) -> bytes:
    """A suite for each file. In place of its report may stand why it was never tested."""
    root = Element("testsuites", name="rulesrun")
    for file, report in reports:
        suite = SubElement(root, "testsuite", name=_text(file))
        if isinstance(report, str):
            case = _case(suite, file, Case("load", "load", failed=True))
            SubElement(case, "error", message=_text(report)).text = _text(report)
        else:
            for each in report.cases:
                _case(suite, file, each)
            _add_warnings(suite, report.gaps)
    for each_total in (root, *root):
        for key, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            each_total.set(key, str(len(each_total.findall(f".//{tag}"))))
        seconds = sum(float(case.attrib["time"]) for case in each_total.iter("testcase"))
        each_total.set("time", f"{seconds:.3f}")
    indent(root)
    written: bytes = tostring(root, "utf-8", xml_declaration=True)
    return written + b"\n"


def _case(suite: Element, file: str, case: Case) -> Element:
    names = {"classname": _text(f"{file}.{case.kind}"), "name": _text(case.name)}
    element = SubElement(suite, "testcase", names, time=f"{case.seconds:.3f}")
    if case.failed and case.findings:
        worst = min(case.findings, key=lambda each: each.diagnostic.severity != "error")
        tag = "error" if case.kind == "load" else "failure"
        failure = SubElement(element, tag, message=_text(worst.diagnostic.message))
        failure.text = _all(case.findings)
    elif case.failed and case.kind != "load":  # each fault is told once
        SubElement(element, "failure", message="the same fault as in an earlier test")
    else:
        _add_warnings(element, case.findings)
    return element


def _add_warnings(element: Element, findings: list[Finding]) -> None:
    if findings:
        SubElement(element, "system-out").text = _all(findings)


def _all(findings: list[Finding]) -> str:
    return "\n\n".join("\n".join(map(_text, str(each).split("\n"))) for each in findings)


def _text(line: str) -> str:
    """XML has no way to write most control characters, nor these two."""
    return re.sub("[\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], printable(line))
