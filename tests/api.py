from rest_framework.test import APIClient

from blogrec.accounts.actions import issue_token


class Api(APIClient):
    """Sends JSON under /api/v1/, and gets no exemption from CSRF checks."""

    def __init__(self, user=None):
        super().__init__(enforce_csrf_checks=True)
        self.default_format = "json"
        self.user = user
        if user:
            self.credentials(HTTP_AUTHORIZATION=f"Token {issue_token(user)}")

    def generic(self, method, path, *args, **kwargs):
        path = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        return super().generic(method, path, *args, **kwargs)

    def listed(self, path, field="title"):
        response = self.get(path)
        assert response.status_code == 200, response.content
        return [row[field] for row in response.json()["results"]]
