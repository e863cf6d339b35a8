// Reading and changing the document of a page.

import { howlPayload } from "./checks.js";
import { HowlError } from "./errors.js";
import { howlExcerpt } from "./json_encode.js";
import { howlHandleOf, howlPageString } from "./page_values.js";
import { howlText } from "./string.js";
import { howlTextForm } from "./text_form.js";
import { HowlList } from "./value.js";

/** @typedef {import("./string.js").HowlString} HowlString */
/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * Any element, typed as the one that has every property used here.
 * @param {HowlValue} value
 * @param {string} caller
 * @param {number} at
 */
export function howlElement(value, caller, at) {
  return /** @type {HTMLInputElement} */ (howlPayload(value, "element", caller, at));
}

/**
 * Runs `action`. A browser words its refusals in its own way, so they become a VALUE_ERROR of ours.
 * @template Result
 * @param {() => Result} action
 * @param {string} complaint
 * @param {string} text What the browser may refuse.
 * @param {number} at
 */
function howlUnlessRefused(action, complaint, text, at) {
  try {
    return action();
  } catch (thrown) {
    if (!(thrown instanceof DOMException)) throw thrown;
    throw new HowlError("VALUE_ERROR", `${complaint}, got ${howlExcerpt(text)}`, at);
  }
}

/**
 * Every element comes from a search or from the page, so only this has to ask whether there is one.
 * @template Found
 * @param {string} caller
 * @param {HowlString} selector
 * @param {number} at
 * @param {(selector: string) => Found} search
 */
function howlSearchPage(caller, selector, at, search) {
  if (typeof document === "undefined") {
    throw new HowlError("IO_ERROR", `${caller} needs a page: build the program and load app.js in a browser`, at);
  }
  const text = howlText(selector);
  return howlUnlessRefused(() => search(text), `${caller} expected a CSS selector`, text, at);
}

/**
 * @param {HowlString} selector
 * @param {number} at
 */
export function howlDomQuery(selector, at) {
  const found = howlSearchPage("dom_query", selector, at, (text) => document.querySelector(text));
  return found && howlHandleOf("element", found);
}

/**
 * @param {HowlString} selector
 * @param {number} at
 */
export function howlDomQueryAll(selector, at) {
  const found = howlSearchPage("dom_query_all", selector, at, (text) => document.querySelectorAll(text));
  return new HowlList(Array.from(found, (element) => howlHandleOf("element", element)));
}

/**
 * @param {HowlValue} element
 * @param {number} at
 */
export function howlDomText(element, at) {
  return howlPageString(howlElement(element, "dom_text", at).textContent, at);
}

/**
 * @param {HowlValue} element
 * @param {number} at
 */
export function howlDomValue(element, at) {
  return howlPageString(String(howlElement(element, "dom_value", at).value ?? ""), at);
}

/**
 * @param {HowlValue} element
 * @param {number} at
 */
export function howlDomChecked(element, at) {
  return howlElement(element, "dom_checked", at).checked === true;
}

/**
 * @param {HowlValue} element
 * @param {HowlString} name
 * @param {number} at
 */
export function howlDomAttr(element, name, at) {
  const value = howlElement(element, "dom_attr", at).getAttribute(howlText(name));
  return value === null ? null : howlPageString(value, at);
}

/**
 * @param {HowlValue} element
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlSetText(element, value, at) {
  howlElement(element, "set_text", at).textContent = howlTextForm(value, at);
}

/**
 * @param {HowlValue} element
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlSetHtml(element, value, at) {
  const [target, text] = [howlElement(element, "set_html", at), howlTextForm(value, at)];
  howlUnlessRefused(() => (target.innerHTML = text), "set_html expected markup that fits there", text, at);
}

/**
 * @param {HowlValue} element
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlSetValue(element, value, at) {
  const [target, text] = [howlElement(element, "set_value", at), howlTextForm(value, at)];
  howlUnlessRefused(() => (target.value = text), "set_value expected a value that the field takes", text, at);
}

/**
 * @param {HowlValue} element
 * @param {boolean} checked
 * @param {number} at
 */
export function howlSetChecked(element, checked, at) {
  howlElement(element, "set_checked", at).checked = checked;
}

/**
 * @param {HowlValue} element
 * @param {HowlString} name
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlSetAttr(element, name, value, at) {
  const [target, key, text] = [howlElement(element, "set_attr", at), howlText(name), howlTextForm(value, at)];
  howlUnlessRefused(() => target.setAttribute(key, text), "set_attr expected an attribute's name", key, at);
}

/**
 * @param {HowlValue} element
 * @param {HowlString} name
 * @param {number} at
 */
export function howlRemoveAttr(element, name, at) {
  howlElement(element, "remove_attr", at).removeAttribute(howlText(name));
}

/**
 * @param {HowlValue} element
 * @param {HowlString} name
 * @param {number} at
 */
export function howlToggleClass(element, name, at) {
  const [{ classList }, text] = [howlElement(element, "toggle_class", at), howlText(name)];
  howlUnlessRefused(() => classList.toggle(text), "toggle_class expected one class name", text, at);
}

/**
 * @param {HowlValue} element
 * @param {HowlString} name
 * @param {boolean} present
 * @param {number} at
 */
export function howlSetClass(element, name, present, at) {
  const [{ classList }, text] = [howlElement(element, "set_class", at), howlText(name)];
  howlUnlessRefused(() => classList.toggle(text, present), "set_class expected one class name", text, at);
}

/**
 * @param {HowlValue} element
 * @param {number} at
 */
export function howlDomFocus(element, at) {
  howlElement(element, "dom_focus", at).focus();
}
