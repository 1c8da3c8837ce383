"""The one ranker. Pages, commands, tuning and evaluation all rank with it.

    parts -> model -> sources of candidates -> named features -> scores -> slots -> reasons

A caller supplies the parts that jobs build (`model.Parts`) and the posts that a reader may be
shown (`offer.Offer`). Sources and features are declared in `signals`.
"""
