<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">
{% for path, changed, alternates in entries %}<url><loc>{{ origin }}{{ path }}</loc>{% if changed %}<lastmod>{{ changed }}</lastmod>{% endif %}{% for language, other in alternates %}<xhtml:link rel="alternate" hreflang="{{ language }}" href="{{ origin }}{{ other }}"/>{% endfor %}</url>
{% endfor %}</urlset>
