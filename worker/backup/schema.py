"""The tables that a set of migrations makes, so that a backup outlives an upgrade."""

from collections.abc import Set

from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

Migrations = Set[tuple[str, str]]


def known() -> Migrations:
    return set(MigrationLoader(None).graph.nodes)


def applied() -> Migrations:
    return known() & set(MigrationLoader(connection).applied_migrations)


def apply(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection)
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    wanted = [step for step in pending if (step[0].app_label, step[0].name) in migrations]
    executor.migrate([], plan=wanted)


def tables(migrations: Migrations) -> dict[str, type[models.Model]]:
    state = MigrationLoader(None).graph.make_state(sorted(migrations))
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }
