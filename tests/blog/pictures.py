import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image


def picture(size=(40, 30), kind="PNG", mode="RGB", color="red", **options):
    file = io.BytesIO()
    Image.new(mode, size, color).save(file, kind, **options)
    return file.getvalue()


def upload(data=None, name="photo.png"):
    return SimpleUploadedFile(name, picture() if data is None else data, "image/png")
