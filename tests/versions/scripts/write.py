"""Adds what the demo lacks, as an author would. Answers with her credentials and addresses."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

browser = Client(headers={"Host": "localhost"})
login = {"username": "安妮", "password": "correct horse battery"}


def send(path, body, content_type="application/json"):
    options = {"content_type": content_type} if content_type else {}
    response = browser.post(f"/api/v1/{path}", body, **options)
    assert response.status_code in (200, 201), response.content
    return response.json()


def publish(title, status, color):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), color).save(file, "PNG")
    image = send("images/", {"file": SimpleUploadedFile("a.png", file.getvalue())}, None)["url"]
    body = f"![图]({image})\n\nOkapi 𠮷 🦓 $a^2$\n\n"
    body += "```python\nx = 1\n```\n\n```mermaid\ngraph TD; a-->b\n```"
    post = send("posts/", {"title": title, "body": body, "status": status})
    return {"page": post["url"], "image": image}


send("auth/register/", login)
token = send("auth/token/", login)["token"]
send("auth/session/", login)
answer = {
    "login": login,
    "token": token,
    "session": browser.cookies["sessionid"].value,
    "public": publish("霍加狓 in the open", "published", "red"),
    "draft": publish("Unfinished", "draft", "blue"),
}
