// The lists of a profile's saved games.

import { button, later } from "../actions.js";
import { call } from "../api.js";
import { h, note, panel, row } from "../dom.js";
import { forgetGame, profile } from "../profile.js";
import { gameName } from "./games.js";
import { exporter, openReview } from "./records.js";

/** @type {Partial<Record<pb.Policy, string>>} */
const BOTS = {
  POLICY_UNIFORM: "random play",
  POLICY_CASUAL: "a casual player",
  POLICY_COUNTING: "a card counter",
  POLICY_TABLE: "the solver",
  POLICY_ADVISOR: "the advisor",
};

/** @param {"followed" | "matches"} kind @param {(id: string) => unknown} open */
export const savedGames = (kind, open) =>
  later("Fetching your saved games…", async (signal) => {
    const list = h("ul", { class: "saved" });
    const older = button("Older games", () => extend());
    /** @param {AbortSignal} [signal] */
    async function extend(signal) {
      const request = {
        profile: profile(),
        matches: kind === "matches",
        skip: list.children.length,
      };
      const { games, more } = await call("CoachService/ListGames", request, signal);
      list.append(...games.map((game) => item(game, open)));
      older.hidden = !more;
    }
    await extend(signal);
    return list.children.length > 0 && panel(h("h2", {}, "Saved games"), list, older);
  });

/** @param {pb.SavedGame} saved @param {(id: string) => unknown} open */
function item({ id, savedAt, recordText, game, score, state, bot, assumed }, open) {
  const time = new Date(1000 * savedAt).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const title = game ? `${state}: ${score}` : `${id} cannot be read`;
  const facts = [BOTS[bot] && `Against ${BOTS[bot]}`, game && gameName(game), time];
  const remove = async () => {
    if (!confirm(`Delete this game for good?\n${title}`)) return;
    await call("CoachService/DeleteGame", { profile: profile(), id });
    await forgetGame(id, recordText);
    element.remove();
  };
  const element = h(
    "li",
    {},
    h("strong", {}, title),
    note(facts.filter(Boolean).join(" · ")),
    row(
      game && [
        button("Open", () => open(id)),
        button("Review", () => openReview(recordText, id, { assumed })),
        exporter(recordText, id),
      ],
      button("Remove", remove),
    ),
  );
  return element;
}
