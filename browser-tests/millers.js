// A small catalogue of our own invention, with its game system.

const STATS = ['M', 'WS', 'BS', 'S', 'T', 'W', 'I', 'A', 'Ld', 'Type'];

function profile(id, name, values) {
  const columns = values
    .split(' ')
    .map((value, place) => `<characteristic name="${STATS[place]}">${value}</characteristic>`);
  return `<profiles><profile id="p-${id}" name="${name}"><characteristics>${columns.join('')}</characteristics></profile></profiles>`;
}

const cost = (points) => `<costs><cost name="pts" typeId="pts" value="${points}"/></costs>`;
const limit = (id, type, value) =>
  `<constraint id="${type}-${id}" type="${type}" value="${value}" field="selections" scope="parent"/>`;
const category = (id) => `<categoryLinks><categoryLink id="in-${id}" targetId="${id}" primary="true"/></categoryLinks>`;
const entries = (...all) => `<selectionEntries>${all.join('')}</selectionEntries>`;
const option = (id, name, points) =>
  `<selectionEntry id="${id}" name="${name}" type="upgrade"><constraints>${limit(id, 'max', 1)}</constraints>${cost(points)}</selectionEntry>`;
const oneOf = (id, name, ...options) =>
  `<selectionEntryGroups><selectionEntryGroup id="${id}" name="${name}"><constraints>${limit(id, 'max', 1)}</constraints>${entries(...options)}</selectionEntryGroup></selectionEntryGroups>`;

export const GAME = `<?xml version="1.0"?><gameSystem id="be4eb679-97dc-4876-b582-19ff87fae0fd" name="Warhammer Fantasy 8th ed" battleScribeVersion="2.03">
  <costTypes><costType id="pts" name="pts"/></costTypes>
  <categoryEntries><categoryEntry id="heroes" name="Heroes"/><categoryEntry id="core" name="Core"/></categoryEntries>
  <forceEntries><forceEntry id="army" name="Army"><categoryLinks>
    <categoryLink id="has-heroes" name="Heroes" targetId="heroes"><constraints>
      <constraint id="quarter" type="max" value="25" percentValue="true" field="limit::pts" scope="roster" includeChildSelections="true"/>
    </constraints></categoryLink>
    <categoryLink id="has-core" name="Core" targetId="core"/>
  </categoryLinks></forceEntry></forceEntries></gameSystem>`;

/** A Millhand costs 5 points, and the Miller 40. */
export function millers(name = 'Millhands') {
  const hand = `<selectionEntry id="hand" name="Millhand" type="model"><constraints>${limit('hand', 'min', 10)}</constraints>
    ${profile('hand', 'Millhand', '4 3 3 3 3 1 3 1 7 Infantry')}${cost(5)}${entries(option('shield', 'Shield', 1))}</selectionEntry>`;
  const hands = `<selectionEntry id="hands" name="${name}" type="unit">${category('core')}
    <rules><rule id="flour" name="Flour in the Eyes"><description>They are hard to hit.</description></rule></rules>
    ${entries(hand, option('champion', 'Champion', 10), option('standard', 'Standard Bearer', 10))}</selectionEntry>`;
  const miller = `<selectionEntry id="miller" name="Miller" type="model">${category('heroes')}${cost(40)}
    ${profile('miller', 'Miller', '4 5 5 4 4 2 5 3 8 Infantry')}${entries(option('plate', 'Heavy Armour', 4))}
    ${oneOf('arms', 'Weapon', option('halberd', 'Halberd', 2), option('great', 'Great Weapon', 6))}</selectionEntry>`;
  return `<?xml version="1.0"?><catalogue id="millers" name="Millers" gameSystemId="be4eb679-97dc-4876-b582-19ff87fae0fd" battleScribeVersion="2.03">
    ${entries(hands, miller)}</catalogue>`;
}

export const MILLERS = { 'Millers.cat': millers(), 'Game.gst': GAME };
