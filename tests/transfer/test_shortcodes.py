import pytest

from blogrec.blog.models import Post


@pytest.mark.parametrize(
    ("source", "body"),
    [
        ("{{< youtube abc >}}", "<https://www.youtube.com/watch?v=abc>"),
        ('{{< figure src="https://a.example/p" alt="Map" >}}', "![Map](https://a.example/p)"),
        ("{{< highlight go >}}\nx := 1\n{{< /highlight >}}", "```go\nx := 1\n```"),
        ("{% codeblock a lang:js %}\n{% if %}\n{% endcodeblock %}", "```js\n{% if %}\n```"),
        ("{% raw %}`{% tag %}`{% endraw %}{% comment %}Secret{% endcomment %}", "`{% tag %}`"),
        ("```\n{{</* note */>}} {% x %}\n```", "```\n{{< note >}} {% x %}\n```"),
        ("{% link The docs https://a.example %}", "[The docs](https://a.example)"),
        ("## Set up {#go}\n\n[Up](#go)", "## Set up\n\n[Up](#h-set-up)"),
        (r"$\frac{{a}}{b} \{x : y\}$", r"$\frac{{a}}{b} \{x : y\}$"),
        (
            '<iframe src="//a.example/v"></iframe>',
            '<a href="https://a.example/v">https://a.example/v</a>',
        ),
    ],
)
def test_known_shortcodes_become_markdown(load_folder, source, body):
    assert "shortcodes" not in load_folder({"a.md": source})
    assert Post.objects.get().body == body


def test_unknown_shortcodes_stay_readable_and_are_listed(load_folder):
    source = (
        '{{% callout tip "<Proof>" true %}}\n**Inside**\n{{% /callout %}}\n'
        "After {{< chart id=1 >}}\n\n"
        "{% note %}\n```\ncode\n```\n{% endnote %}\n\n{{< chart id=2 >}}"
    )
    summary = load_folder({"a.md": source})
    assert "Unknown shortcodes, kept readable:\n  chart (2 times)\n  callout\n  note\n" in summary
    html = Post.objects.get().html
    assert "<summary>&lt;Proof&gt;</summary>\n<p><strong>Inside</strong></p>\n</details>" in html
    assert "After <code>{{&lt; chart id=1 &gt;}}</code>" in html
    assert "code\n</code></pre>\n</details>" in html
