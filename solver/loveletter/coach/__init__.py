"""Help for people: advice, review, explanations, play, drills and the opening book.

Nothing here prints. Whatever asks an engine takes `solutions=`, and every result is immutable.
Import each name from the module given beside it.

    advice = advise(view)                       # advice.py: the mix, the values, the beliefs
    explain(view, advice).text                  # explanations.py: why, from those numbers
    verdict = judge(view, move)                 # verdicts.py: .grade, .loss_pp, .explanation

    found = review({"monday.txt": record})      # review.py: .mistakes, .decisions, .players
    traces_of(found.rounds[0])                  # chart.py: the points of a win-chance chart
    html_report(found)                          # report.py: one self-contained page

A match against bots shows only the person's own view. The tutor objects before a move is made, so
taking it back is choosing another, and nothing has been given away:

    match = BotMatch.start(game, rivals="counting", tutor=Grade.MISTAKE)        # bot_match.py
    match.view, match.hint(), match.objection(move)
    match = match.play(move)                    # the bots reply; then `next_round` or `is_over`
    saved = SavedMatches()                      # saved.py: .new_name(), .save, .load, .names

A real game is followed by taps, each among those that are possible:

    following = Following.start(game, names, face_up)   # following.py: .then, .undone, .record
    step_question(following.log, following.seat)        # questions.py: a tree of choices

A drill is a view with a move to make, and `judge` marks the answer:

    progress = Progress.load()                  # progress.py: .due, .tallies
    view = progress.due[0] if progress.due else pose(game, Theme.BARON)         # drills.py
    progress.after(judge(view, move)).save()

    book = opening_book(game)                   # book.py: .openings, .cards, .seats, .match_odds
    measure_tells(game, rounds)                 # tells.py: what a Countess or King gives away
"""
