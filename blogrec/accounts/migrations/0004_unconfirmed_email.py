from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_languages"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="unconfirmed_email",
            field=models.EmailField(
                blank=True, editable=False, max_length=254, verbose_name="unconfirmed email"
            ),
        ),
    ]
