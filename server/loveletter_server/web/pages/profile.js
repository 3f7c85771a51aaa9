// Naming, sharing, changing, moving and deleting profiles.

import { attempt, button, notify } from "../actions.js";
import { call } from "../api.js";
import { columns, field, fill, h, lead, note, panel, row, svg } from "../dom.js";
import { base64Of, copier, download } from "../parts/records.js";
import { newId } from "../place.js";
import { forgetProfile, opened, profile, profileName, useProfile } from "../profile.js";
import { load } from "../storage.js";
import { listed } from "../words.js";

/** A request has at most 1 MiB, in which a file takes a third more room. */
const PART_BYTES = 700 * 1024;

/** @param {HTMLElement} page */
export async function profiles(page) {
  const [key, me] = [profile(), profileName()];
  /** @param {import("../profile.js").Profile} held @param {string} news @param {string} [oldKey] */
  async function become(held, news, oldKey) {
    useProfile(held, oldKey);
    await profiles(page);
    notify(news);
    lead(page);
  }
  /** @param {string} [name] */
  const created = (name) => call("CoachService/CreateProfile", { name, withKey: true });

  const rename = nameForm("Your name", me, "Rename", async (typed) => {
    const { name } = await call("CoachService/RenameProfile", { profile: key, name: typed });
    await become({ name, key }, `You are now ${name}.`);
  });
  const create = nameForm("A new player's name", "", "Add", async (name) => {
    if (!name) throw new Error("Type a name first.");
    await become(await created(name), `Welcome, ${name}.`);
  });
  const held = load("keys").filter((each) => each.key !== key);
  const others = (await Promise.all(held.map((each) => opened(each.key))))
    .filter((each) => each !== undefined)
    .map((each) =>
      button(h("bdi", {}, each.name), () => become(each, `You are now ${each.name}.`)),
    );

  async function renew() {
    if (!confirm("Shut out every other device, and every link given so far?")) return;
    const renewed = await call("CoachService/OpenProfile", { profile: key, newKey: true });
    await become(renewed, "Only this browser has the profile now.", key);
  }
  async function pack() {
    const { archive, leftOut } = await call("CoachService/ExportProfile", { profile: key });
    download(
      Uint8Array.from(atob(archive), (byte) => byte.charCodeAt(0)),
      `${me}.json.gz`,
    );
    if (leftOut.length) notify(`Left out, as damaged: ${listed(leftOut)}.`);
  }
  async function erase() {
    if (!confirm(`Delete ${me}, with every game and drill? This cannot be undone.`)) return;
    await call("CoachService/DeleteProfile", { profile: key });
    await forgetProfile(key, { withKey: true });
    await become(await created(), `${me} has been deleted.`);
  }

  const picker = h("input", { type: "file" });
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file)
      attempt(picker, async () => {
        const imported = await uploaded(file, key);
        await become(imported, `${imported.name} has been imported.`);
      });
  };
  fill(
    page,
    h("h1", {}, "Your profile"),
    note(
      "It holds your games, drills and progress. This browser has its key, so there is no password to remember, and other visitors cannot open it.",
    ),
    columns(
      [
        panel(rename),
        panel(h("h2", {}, "On another device"), sharing(key, renew)),
        panel(
          h("h2", {}, "Someone else in this browser?"),
          others.length > 0 && [note("Go on as"), h("div", { class: "choices list" }, others)],
          create,
        ),
      ],
      [
        panel(
          h("h2", {}, "Take it with you"),
          note("One file has it all, and unfinished matches can be played on from it."),
          row(button("Export", pack), button("Delete this profile", erase)),
        ),
        panel(h("h2", {}, "Bring one here"), field("Import an exported profile", picker)),
      ],
    ),
  );
}

/** The key stays off the screen until it is asked for. @param {string} key @param {() => unknown} renew */
function sharing(key, renew) {
  const element = h("div");
  const address = h("input", { value: location.href.split("#")[0], autocomplete: "off" });
  const isLoopback = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  async function show() {
    const request = { profile: key, address: address.value.trim() };
    const { link, qrRows } = await call("CoachService/OpenProfile", request);
    const box = h("textarea", { readonly: true, rows: 3 }, link);
    fill(
      element,
      qrCode(qrRows),
      field("Scan the code, or open this link there", box),
      note("Whoever has it can open, change and delete your profile."),
      row(copier("Copy link", link, box), button("Shut out other devices", renew)),
    );
  }
  return [
    isLoopback && field("This server's address, as that device reaches it", address),
    row(button("Show my link", show)),
    element,
  ];
}

/** @param {string[]} rows */
function qrCode(rows) {
  const squares = rows.flatMap((bits, y) =>
    [...bits].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `0 0 ${rows.length} ${rows.length}`;
  return svg(
    "svg",
    { class: "qr", viewBox, role: "img", "aria-label": "The link as a QR code" },
    svg("path", { d: squares.join("") }),
  );
}

/** @param {string} label @param {string} value @param {string} verb @param {(name: string) => unknown} action */
function nameForm(label, value, verb, action) {
  const input = h("input", { value, maxlength: 40, autocomplete: "off" });
  const control = button(verb, () => action(input.value.trim()));
  input.onkeydown = ({ key }) => void (key === "Enter" && control.click());
  return h("div", { class: "row inline" }, field(label, input), control);
}

/** @param {File} file @param {string} profile */
async function uploaded(file, profile) {
  for (let offset = 0, upload = newId() + newId(); ; offset += PART_BYTES) {
    const archive = await base64Of(file.slice(offset, offset + PART_BYTES));
    const more = offset + PART_BYTES < file.size;
    const request = { profile, upload, offset, archive, more };
    const answer = await call("CoachService/ImportProfile", request);
    if (!more) return answer;
  }
}
