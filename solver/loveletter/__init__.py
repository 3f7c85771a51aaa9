"""A solver and coach for the card game Love Letter.

    view = loveletter.read_record(text).view("Ann")
    advice = loveletter.advise(view)
    print(advice.recommended.text, advice.beliefs["Bo"])

`__init__.pyi` lists the names. Each is imported when first used, so that only those who need an
engine wait for it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
