from deploy.testing.site import Site


def test_djangos_deployment_check_finds_nothing(tmp_path):
    site = Site(tmp_path, {"BLOGREC_HTTPS": "true", "BLOGREC_HOSTS": "blog.example"})
    checked = site.command("check", "--deploy", "--fail-level=WARNING")
    assert checked.returncode == 0, checked.stderr
