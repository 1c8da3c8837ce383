"""A small Hugo blog, with posts on two subjects."""

BREAD = "Sourdough bread needs flour, water, salt and a starter. Knead the dough and bake the loaf."
STARS = "A telescope shows the moon, planets and nebulae. Aim the lens at a dark night sky."
POSTS = {
    "rye": ("Rye Bread (Day 1)", f"{BREAD} Caraway suits rye & `<b>spelt</b>`."),
    "wheat": ("Wheat <i>bread", f"{BREAD} Wheat rises well."),
    "buns": ("面包 buns", f"{BREAD} Buns are small."),
    "moon": ("The moon", f"{STARS} Craters are sharp."),
    "mars": ("Mars", f"{STARS} Dust storms hide it."),
    "saturn": ("Saturn", f"{STARS} Its rings tilt."),
}


def write_blog(folder, address):
    files = {
        "hugo.toml": f'baseURL = "{address}"\n[permalinks]\nposts = "/:year/:title/"\n',
        "content/posts/secret.md": f"---\ntitle: Secret\ndraft: true\n---\n{BREAD}",
    }
    for name, (title, text) in POSTS.items():
        files[f"content/posts/{name}.md"] = f"---\ntitle: {title}\ndate: 2024-03-01\n---\n{text}"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
