// A battle: what there is to decide, once the table has shown all that has happened.

/** @import { Schema } from '../api.js' */
/** @import { Visit } from '../library.js' */
import { ask, sameGame } from '../api.js';
import { button, count, dialog, field, fill, h, keepingFocus, sentence } from '../dom.js';
import { attempt, fault, ignored, page } from '../page.js';
import { actionForm, ignoreRepeats, typedOrder } from '../panels/actions.js';
import { dicePanel } from '../panels/dice.js';
import { magicPanel } from '../panels/magic.js';
import { result } from '../panels/result.js';
import { chips, invitation, key } from '../panels/units.js';
import { habitBox, habitBoxes, isAHabit } from './habits.js';
import { Hands } from './hands.js';
import { LineUps } from './line-up.js';

import { Screen, layout } from './screen.js';
import { Store } from './store.js';

/** @type {Record<string, string>} */
const TIPS = {
  deployment: 'Choose a unit and tap your zone, or drag it there. Put a character on a unit to join it.',
  charges: 'Choose a unit and point at an enemy for the odds. Drag it onto the enemy to charge.',
  moves: 'Drag a unit to move it, or a corner’s ring to wheel. Green is its reach, and red the enemy’s.',
  shooting: 'Choose a unit and point at an enemy for the losses to expect. Drag it onto the enemy to shoot.',
};
/** @type {Record<string, string>} */
const IDLE = {
  charges: 'Could still charge',
  moves: 'Yet to move',
  shooting: 'Yet to shoot',
  magic: 'Could still cast',
};

class Battle {
  prompt = h('h2', { tabIndex: -1, ariaLive: 'polite' });
  parts = { due: h('div', 'orders due'), aid: h('div', 'stack'), own: h('div', 'orders own'), hint: h('div') };
  units = h('div', 'stack');
  undo = button('Undo', () => this.takeBack(), { className: 'again' });
  hint = button('Hint', () => this.advise());
  ruler = button('Ruler', () => this.toggleRuler(), { ariaPressed: 'false' });
  several = button('Several', () => this.toggleGrouping(), {
    ariaPressed: 'false',
    title: 'Move several units together',
  });
  throwsDice = h('input', { type: 'checkbox', checked: true });
  /** @type {ReturnType<typeof magicPanel> | undefined} */
  magic;
  /** The update whose choices are shown. @type {Schema['Update'] | undefined} */
  offered;
  /** Whether the player has just undone something, which a habit must not do again. */
  hasUndone = false;
  /** The step, and the side, that the chosen units were chosen in. */
  moment = '';

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.screen = new Screen(store, () => this.told(), true);
    const { table, playback, bar, status, happening, log } = this.screen;
    this.lineUps = new LineUps(store, table);
    this.hands = new Hands(this.screen, this.lineUps, {
      chose: () => this.listOrders(),
      planned: () => this.offerAgain(),
      isTaken: (unit) => this.magic?.take(unit) ?? false,
      asksMore: (order) => this.askForAGuess(order),
    });
    const more = button('More', () => this.showMore());
    const tools = h(
      'div',
      'tools',
      this.undo,
      more,
      playback.controls,
      this.several,
      table.tools(),
      this.ruler,
      this.hint,
    );
    const link = store.now.invitation && store.now.step === 'deployment' && invitation(store.now.invitation);
    const notes = store.now.ignored;
    const unapplied =
      notes.length > 0 &&
      h('details', {}, h('summary', 'warning', `${count(notes.length, 'rule')} not applied in full`), ignored(notes));
    const decisions = h(
      'div',
      'stack decisions',
      this.prompt,
      Object.values(this.parts),
      happening,
      this.units,
      this.hands.cards,
      link,
      unapplied,
    );
    this.element = layout([bar, table.element, status, tools], 'Orders', [decisions, log.element]);
    this.element.addEventListener('click', (event) => ignoreRepeats(event, store.askedAt), { capture: true });
    this.element.onkeydown = (event) => {
      if (event.key !== 'Escape') return;
      this.hands.gestures.letGo();
      this.hands.select([]);
    };
    store.changed = (kept) => playback.follow(kept);
    store.troubled = (error) => this.screen.say(error ? fault(error) : 'The table answers again.');
    playback.jump(store.beats.length);
  }

  told() {
    const { screen, store } = this;
    if (screen.playback.isBehind) {
      this.offered = this.magic = undefined;
      this.prompt.textContent = screen.playback.isPaused ? 'Paused' : 'Watching…';
      Object.values(this.parts).forEach((part) => fill(part));
      ['selection', 'threats'].forEach((layer) => screen.table.show(/** @type {'threats'} */ (layer)));
      screen.table.highlight('target', []);
      this.undo.disabled = this.hint.disabled = true;
      screen.happening.hidden = false;
      screen.narrate();
    } else if (this.offered !== store.now) {
      this.offered = store.now;
      this.offer();
      if (!this.goOnByItself()) this.element.dataset.version = String(store.now.version);
      this.hasUndone = false;
    }
  }

  /** Draws the table as it really is, and offers the same choices. */
  offerAgain() {
    this.offered = undefined;
    this.screen.playback.jump(this.store.beats.length);
  }

  /** Returns whether it has answered for the player. */
  goOnByItself() {
    const { store } = this;
    const { actions, pending, roll, magic } = store.now;
    if (roll) return store.seat(roll.side).is_yours && !this.throwsDice.checked && Boolean(store.roll('roll_the_rest'));
    if (this.hasUndone || !store.isDue) return false;
    if (this.lineUps.plan?.isAgreed) return this.lineUps.giveTheNext();
    const isBare =
      actions.length === 1 && actions[0]?.unit === null && !magic?.spells.length && !magic?.dispellers.length;
    const isForced = pending?.question && actions.length === 1 && !actions[0]?.blanks.length && !magic;
    const usual = (isForced || isAHabit(pending?.question) || (isBare && isAHabit('nothing'))) && actions[0];
    return Boolean(usual && store.give([usual.order], true));
  }

  offer() {
    const { store, screen, parts } = this;
    const { pending, roll, account, step, standing, trouble, magic } = store.now;
    const army = store.seat(roll?.side ?? pending?.side);
    if (!pending) this.prompt.textContent = `The battle is over. ${standing}.`;
    else if (!(roll ? army.is_yours : store.isDue)) this.prompt.textContent = `Waiting for ${army.army}…`;
    else this.prompt.textContent = sentence(`${army.army}: ${roll ? 'your roll' : pending.prompt}`);
    this.undo.disabled = !store.now.can_undo;
    this.hint.disabled = !store.isDue;
    this.several.hidden = step !== 'moves';
    screen.say(trouble ? fault(trouble) : store.isDue && !pending?.question && TIPS[step]);

    const planned = this.lineUps.draw();
    screen.table.draw();
    screen.table.highlight('planned', planned);
    screen.table.highlight('target', []);
    const moment = `${step} ${pending?.side}`;
    const stays = moment === this.moment && step !== 'deployment';
    this.moment = moment;
    if (!stays || pending?.question || roll) this.prompt.parentElement?.scrollTo(0, 0);
    this.hands.select(stays ? this.hands.chosen.filter((unit) => screen.table.placeOf(unit)) : []);
    this.magic = magic ? magicPanel(store, screen.table, magic) : undefined;
    const review = h('a', { className: 'button primary', href: sameGame('review') }, 'Review the battle');
    fill(parts.hint);
    fill(
      parts.aid,
      this.magic?.element,
      roll && dicePanel(store, roll, screen.table.camera.angle),
      account && [h('div', {}, review), result(store, account)],
      store.isDue && pending?.question && habitBox(pending.question, () => this.goOnByItself()),
    );
    // The last turn stays in view until this one has a story of its own.
    const [end, start] = [store.beats.length, store.startOfTurn(store.beats.length)];

    if (account) fill(screen.happening);
    else if (pending?.question && step === 'combat') screen.narrate();
    else if (store.isManoeuvring(end) || !screen.sumUp(end)) screen.sumUp(start);
  }

  /** The buttons that end the step or answer the question, and those of the chosen unit. */
  listOrders() {
    const { store, parts, hands, screen } = this;
    if (screen.playback.isBehind) return;
    const { actions, pending, yet_to_act, step, roster } = store.now;
    const unit = store.name(hands.chosen[0]);
    screen.happening.hidden = hands.chosen.length > 0;
    const form = (/** @type {Schema['Action']} */ action) =>
      actionForm(action, {
        give: (orders) => store.give(orders),
        aim: (take) => hands.aim(take),
        preview: ({ unit: own, target }) =>
          own === unit && hands.pointAt(roster.findIndex(({ name }) => name === target)),
      });
    const isAsked = Boolean(pending?.question);
    // With a question open, choosing a unit narrows the answers to those that concern it.
    const concerns = (/** @type {Schema['Action']} */ action) => action.unit === unit || action.target === unit;
    const isNarrowed = actions.length > 6 && actions.some(concerns);
    const due = actions.filter(
      (action, place) => action.unit === null || (isAsked && (!isNarrowed || place === 0 || concerns(action))),
    );
    // A step that cannot simply be ended shows all that may come next.
    const next = due.length || step === 'deployment' ? [] : actions.filter((action) => action.unit !== unit);
    const idle =
      yet_to_act.length > 0 &&
      h('p', 'aside', `${IDLE[step] ?? IDLE.moves}: ${yet_to_act.map((own) => store.name(own)).join(', ')}.`);
    const own = this.lineUps.plan ? [] : actions.filter((action) => !isAsked && action.unit === unit);
    // In the moves step the table is the usual way, so the forms are folded.
    const [plain, measured] = [true, false].map((isPlain) =>
      own.filter((action) => (action.target !== null || !action.blanks.length) === isPlain),
    );
    const isOpen = parts.own.querySelector('details')?.open;
    const folded = measured?.length
      ? h('details', { open: isOpen }, h('summary', 'aside', 'By the numbers'), h('div', 'orders', measured.map(form)))
      : null;
    const side = store.playingSide;
    const list = (/** @type {string} */ whose) =>
      chips(store, [...screen.table.pieces.values()], whose, hands.chosen, {
        choose: (chosen, event) => hands.choose(chosen, event),
        carry: (event, carried) => hands.gestures.carry(event, carried),
      });
    const enemies = h(
      'details',
      { open: this.units.querySelector('details')?.open },
      h('summary', 'aside', 'The enemy'),
      list(side === 'a' ? 'b' : 'a'),
    );
    const hadFocus = this.element.contains(document.activeElement);
    keepingFocus(this.element, () => {
      fill(
        parts.due,
        this.deploying(),
        [...due, ...next.map((action) => ({ ...action, label: action.order }))].map(form),
        idle,
      );
      fill(parts.own, plain?.map(form), folded);
      fill(this.units, pending && [list(side), enemies]);
    });
    if (hadFocus && !this.element.contains(document.activeElement)) this.prompt.focus({ preventScroll: true });
  }

  /** The buttons that deploy a whole army. */
  deploying() {
    const { store, lineUps } = this;
    const { plan } = lineUps;
    if (store.now.step !== 'deployment' || !store.isDue || store.now.pending?.question || plan?.isAgreed) return [];
    const then = (/** @type {() => unknown} */ work) => () =>
      attempt(this.parts.hint, async () => (await work(), this.offerAgain()));
    if (!plan)
      return [
        button(
          'Deploy everything',
          then(() => lineUps.make([])),
          { className: 'primary' },
        ),
      ];
    return [
      button(
        'Deploy as shown',
        then(() => (plan.isAgreed = true)),
        { className: 'primary' },
      ),
      button(
        'One at a time',
        then(() => lineUps.drop()),
      ),
      h('p', 'aside', 'Drag any unit to adjust it first. They then go down in turn with the enemy’s.'),
    ];
  }

  /** Returns whether the order is a shot whose range must be guessed. @param {string} order */
  askForAGuess(order) {
    const form = [...this.parts.own.querySelectorAll('form')].find((own) => own.dataset.order === order);
    const input = form?.querySelector('input:required');
    if (!(input instanceof HTMLElement)) return false;
    input.focus();
    this.screen.say(h('b', {}, 'Guess the range in inches, and then give the order.'));
    return true;
  }

  takeBack() {
    this.hasUndone = true;
    this.lineUps.drop();
    this.store.undo();
  }

  toggleRuler() {
    const { gestures } = this.hands;
    this.ruler.ariaPressed = String((gestures.isMeasuring = !gestures.isMeasuring));
    this.screen.table.show('notes');
    this.hands.aim(undefined);
    this.screen.say(gestures.isMeasuring && 'Drag across the table to measure.');
  }

  toggleGrouping() {
    this.several.ariaPressed = String((this.hands.isGrouping = !this.hands.isGrouping));
    this.screen.say(this.hands.isGrouping && 'Tap the units that are to move together, and then drag one of them.');
  }

  async advise() {
    const { id, now } = this.store;
    fill(this.parts.hint, h('p', 'aside', 'Thinking…'));
    const box = (/** @type {Schema['Hint']} */ hint) =>
      h(
        'div',
        'box',
        page(hint.page),
        button('Give these orders', () => this.store.give(hint.orders)),
      );
    const answer = await ask('/api/games/hint', { id }).then(box, fault);
    if (now === this.store.now) fill(this.parts.hint, answer);
  }

  showMore() {
    const { store } = this;
    const { pending, real_dice } = store.now;
    const side = store.playingSide;
    const concede = () =>
      confirm(`Concede the battle for ${store.seat(side).army}?`) && store.concede(side).then(() => box.close());
    const give = async (/** @type {string} */ order) => (box.close(), store.give([order]));
    const box = dialog(
      'This battle',
      h(
        'div',
        'row',
        h('a', { className: 'button', href: sameGame('review') }, 'Review'),
        pending && button('Concede', concede),
      ),
      store.now.invitation && invitation(store.now.invitation),
      real_dice && field('Ask me for my dice', this.throwsDice),
      pending && [h('h3', {}, 'Type an order'), typedOrder(give)],
      h('h3', {}, 'Usual answers'),
      h(
        'div',
        {},
        habitBoxes(() => {}),
      ),
      h('h3', {}, 'Key'),
      key(),
    );
    box.addEventListener('close', () => this.screen.playback.isBehind || this.goOnByItself());
  }
}

/** @param {Visit} visit */
export async function game({ params, signal }) {
  const store = await Store.open(params.get('id') ?? '', signal);
  const battle = new Battle(store);
  signal.addEventListener('abort', () => battle.screen.playback.pause(true));
  store.watch(signal);
  return battle.element;
}
