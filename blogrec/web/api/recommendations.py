from blogrec.web.suggestions.api import RecommendationsView, RelatedPostsView  # noqa: F401
