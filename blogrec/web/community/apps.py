from django.apps import AppConfig


class CommunityPagesConfig(AppConfig):
    name = "blogrec.web.community"
    label = "community_pages"
