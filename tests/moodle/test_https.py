"""A site with a certificate from an institution's own authority."""

import ssl

import pytest
import trustme

from tests.moodle.front import serving
from tests.moodle.school import School
from tests.moodle.stand_in import StandIn

pytestmark = pytest.mark.slow


def test_the_token_goes_only_to_a_site_whose_certificate_is_trusted(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    with serving(tls) as front:
        front.moodle = StandIn(front.url)
        course = School(front, tmp_path)
        course.hand_in("ana", 6)
        front.reset()
        for bundle in ("", str(tmp_path / "missing.pem")):
            assert "could not be checked" in course.grade(exit_code=2, REQUESTS_CA_BUNDLE=bundle)
        assert front.requests == []

        course.grade()
        course.upload()
        assert course.gradebook("ana") == [6]
