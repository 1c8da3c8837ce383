from django.db import migrations, models

import blogrec.core.markdown


class Migration(migrations.Migration):
    dependencies = [("comments", "0001_initial")]

    operations = [
        # What is stored already gets 0, so that it is rendered again.
        migrations.AddField(
            model_name="comment",
            name="renderer",
            field=models.PositiveSmallIntegerField(db_index=True, default=0, editable=False),
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="comment",
                    name="renderer",
                    field=models.PositiveSmallIntegerField(
                        db_index=True, default=blogrec.core.markdown.current_version, editable=False
                    ),
                )
            ]
        ),
    ]
