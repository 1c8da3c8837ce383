from django.apps import AppConfig


class DashboardsPagesConfig(AppConfig):
    name = "blogrec.web.dashboards"
    label = "dashboards_pages"
