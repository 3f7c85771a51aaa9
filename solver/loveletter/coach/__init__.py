"""Help for people: advice, review, explanations, play, drills, ranges and the opening book.

Nothing here prints. Whatever asks an engine takes `solutions=`, and every result is immutable.
Import each name from the module given beside it.

    advice = advise(view)                   # advice/advising: the mix, the values, the beliefs
    explain(view, advice).text              # advice/explanations: why, from those numbers
    verdict = judge(view, move)             # advice/verdicts: .grade, .loss_pp, .explanation

    found = review({"monday.txt": record})  # review/reviewing: .mistakes, .decisions, .players
    html_report(found)                      # review/report: one self-contained page

A match against bots shows only the person's own view. The tutor objects before a move is made, so
taking it back is choosing another, and nothing has been given away:

    match = BotMatch.start(game, rivals="counting", tutor=Grade.MISTAKE)  # play/bot_match
    match.view, match.hint(), match.objection(move)
    match = match.play(move)                # the bots reply; then `next_round` or `is_over`
    saved = SavedGames()                    # profiles/games: .new_name(), .save, .load, .all

A real game is followed by taps, each among those that are possible:

    following = Following.start(game, names, SetUp(face_up))  # following/history: .then, .record
    step_question(following.log, following.seat)  # play/questions: a tree of choices
    following.undone()                      # and .redone, .repaired, .skipped, .scored

A drill is a view with a move to make, and `judge` marks the answer:

    progress = find_profile().drills()      # drills: .due, .tallies
    view = progress.due[0] if progress.due else pose(game, Theme.BARON)  # drills
    find_profile().change_drills(lambda old: old.after(judge(view, move)))

    book = opening_book(game)               # book/openings: .openings, .cards, .seats, .match_odds
    measure_tells(game, rounds)             # book/openings: what a Countess or King gives away
    ranges(view)                            # ranges: how every hand is played at one decision
    crib_sheet(game)                        # crib/sheets: .rules, and a bot that follows them
"""
