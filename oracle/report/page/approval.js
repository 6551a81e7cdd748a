// Approving. Under `karat review` the server does it; an offline report offers the command instead.

let noticeTimer;

function notify(text, status) {
  const notice = byId("notice");
  notice.textContent = text;
  notice.dataset.status = status;
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), status === "APPROVED" ? 2500 : 12000);
}

// Takes the entries of an ApprovalReport. One golden serves every lane and platform of its variant.
function markApproved(entries = []) {
  const golden = ({ name, variant = "" }) => JSON.stringify([name, variant]);
  const done = new Set(entries.filter(({ outcome }) => outcome !== "REFUSED").map(golden));
  for (const result of results)
    if (needsAttention(result) && done.has(golden(result))) result.status = "APPROVED";
}

// Resolves to whether anything was approved.
async function requestApproval(chosen, allowBlank) {
  let entries;
  try {
    const response = await fetch("approve", {
      method: "POST",
      headers: { "Karat-Run": review.run },
      body: new URLSearchParams({ cases: chosen.map(({ index }) => index).join(","), allowBlank }),
    });
    if (!response.ok) throw new Error(await response.text());
    ({ entries = [] } = await response.json());
  } catch (error) {
    notify(error instanceof TypeError ? "karat review is no longer running." : error.message, "DIFFERENT");
    return false;
  }
  markApproved(entries);
  const refused = entries.filter(({ outcome }) => outcome === "REFUSED");
  const approved = entries.length - refused.length;
  const reasons = refused.slice(0, 5).map(({ name, reason }) => `Refused ${name}: ${reason}`);
  if (refused.length > reasons.length) reasons.push(`and ${refused.length - reasons.length} more`);
  const outcome =
    approved > 0 ? [`Approved ${approved === 1 && !refused.length ? entries[0].name : approved}`] : [];
  notify([...outcome, ...reasons].join("\n"), refused.length ? "DIFFERENT" : "APPROVED");
  return approved > 0;
}

async function approveOne(result) {
  if (!review || !result || !isApprovable(result)) return false;
  if (result.blank && !confirm(`${result.name} is all one colour. Make that its golden?`)) return false;
  return requestApproval([result], Boolean(result.blank));
}

async function approveMany(chosen) {
  const names = new Set(chosen.map(({ name }) => name));
  return (
    confirm(`Approve the pictures of ${formatNumber(names.size)} case${names.size === 1 ? "" : "s"}?`) &&
    requestApproval(chosen, false)
  );
}

function approveCommand({ name, variant, blank }) {
  const word = (text) => (/^[\w./@+,:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  const options = [
    variant && `--variant ${word(variant)}`,
    blank && "--allow-blank",
    name.startsWith("-") && "--",
  ];
  return ["karat approve", ...options, word(name)].filter(Boolean).join(" ");
}

async function copyApproveCommand(result) {
  const command = approveCommand(result);
  try {
    await navigator.clipboard.writeText(command);
    notify(`Copied: ${command}`, "APPROVED");
  } catch {
    notify(command, "MISSING_GOLDEN");
  }
}

function approvalButton(result, onApprove) {
  if (!result || !isApprovable(result)) return "";
  return review
    ? element(
        "button",
        { id: "approve", class: "primary", onclick: onApprove },
        "Approve ",
        element("kbd", {}, "A"),
      )
    : element(
        "button",
        { id: "copy", title: approveCommand(result), onclick: () => copyApproveCommand(result) },
        "Copy the approve command",
      );
}
