// Choosing, naming, moving and deleting profiles.

import { attempt, button, notify } from "../actions.js";
import { call } from "../api.js";
import { columns, field, fill, h, lead, note, panel, row } from "../dom.js";
import { download } from "../parts/records.js";
import { profile, useProfile } from "../profile.js";
import { save } from "../storage.js";
import { counted } from "../words.js";

/** A request has at most 1 MiB, in which a file takes a third more room. */
const MAX_IMPORT_BYTES = 750 * 1024;

/** @param {HTMLElement} page */
export async function profiles(page) {
  const { names } = await call("CoachService/ListProfiles", {});
  const me = profile();
  /** @param {string} name @param {string} news */
  async function become(name, news) {
    useProfile(name);
    await profiles(page);
    notify(news);
    lead(page);
  }

  const rename = nameForm("Your name", me, "Rename", async (name) => {
    const renamed = await call("CoachService/RenameProfile", { profile: me, name });
    await become(renamed.name, `You are now ${renamed.name}.`);
  });
  const create = nameForm("A new player's name", "", "Add", async (name) => {
    if (!name) throw new Error("Type a name first.");
    await become((await call("CoachService/CreateProfile", { name })).name, `Welcome, ${name}.`);
  });
  const others = names
    .filter((name) => name !== me)
    .map((name) => button(h("bdi", {}, name), () => become(name, `You are now ${name}.`)));

  async function pack() {
    const { archive, leftOut } = await call("CoachService/ExportProfile", { profile: me });
    download(
      Uint8Array.from(atob(archive), (byte) => byte.charCodeAt(0)),
      `${me}.json.gz`,
    );
    if (leftOut.length) notify(`${counted(leftOut.length, "damaged game")} had to be left out.`);
  }
  async function erase() {
    if (!confirm(`Delete ${me}, with every game and drill? This cannot be undone.`)) return;
    await call("CoachService/DeleteProfile", { profile: me });
    save("reviewed", []);
    await become((await call("CoachService/CreateProfile", {})).name, `${me} has been deleted.`);
  }

  const importName = h("input", { maxlength: 40, autocomplete: "off" });
  const picker = h("input", { type: "file" });
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file)
      attempt(picker, async () => {
        const request = { archive: await base64Of(file), name: importName.value.trim() };
        const { name } = await call("CoachService/ImportProfile", request);
        await become(name, `${name} has been imported.`);
      });
  };
  fill(
    page,
    h("h1", {}, "Your profile"),
    note(
      "A profile is a name that owns your games, drills and progress. There is no password: anyone who can use this server can open it.",
    ),
    columns(
      [
        panel(rename),
        panel(
          h("h2", {}, "Someone else?"),
          others.length > 0 && [note("Go on as"), h("div", { class: "choices list" }, others)],
          create,
        ),
      ],
      [
        panel(
          h("h2", {}, "Take it with you"),
          note(
            "One file has it all. An unfinished match in it can be reviewed, but not played on.",
          ),
          row(button("Export", pack), button("Delete this profile", erase)),
        ),
        panel(
          h("h2", {}, "Bring one here"),
          field("Under another name, if its own is taken", importName),
          field("Import an exported profile", picker),
        ),
      ],
    ),
  );
}

/** @param {string} label @param {string} value @param {string} verb @param {(name: string) => unknown} action */
function nameForm(label, value, verb, action) {
  const input = h("input", { value, maxlength: 40, autocomplete: "off" });
  const control = button(verb, () => action(input.value.trim()));
  input.onkeydown = ({ key }) => void (key === "Enter" && control.click());
  return h("div", { class: "row inline" }, field(label, input), control);
}

/** @param {File} file */
async function base64Of(file) {
  if (file.size > MAX_IMPORT_BYTES)
    throw new Error("That file is over 750 KiB. Use `loveletter profile import` on the server.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
