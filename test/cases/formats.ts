import { defineObject, string } from '../support/crds.ts';

/** For each format, the strings that the server accepts and the strings that it rejects. */
export const FORMAT_SAMPLES = {
  date: [
    ['2024-02-29', '2000-02-29'],
    ['2023-02-29', '1900-02-29', '2024-1-2'],
  ],
  'date-time': [
    ['2024-01-02T03:04:05Z', '2024-01-02t03:04:05.5+01:00'],
    ['2024-01-02', '2024-01-02T23:59:60Z', '2024-01-02 03:04:05Z'],
  ],
  duration: [
    ['1h30m', '7d', '3 weeks', '0', '1.5s'],
    ['later', 'P1Y', '5'],
  ],
  byte: [
    ['YQ==', 'YWI=', 'YWJj'],
    ['', 'YQ', 'YQ==\n', '!!!!'],
  ],
  uri: [
    ['https://example.com/a b', '/a', '*', 'mailto:a@b', 'a://u:p@[::1]:80/?q#f'],
    ['', 'a/b', 'https://exa mple.com', 'http://e.com#f'],
  ],
  email: [['a@b', 'Ann <a@example.com>'], ['example.com']],
  hostname: [
    ['a-host', 'www.example.com', 'bücher.example'],
    ['my-host', 'example.com.', '192.0.2.1', 'a_b.com'],
  ],
  ipv4: [
    ['192.0.2.1', '010.0.0.1', '::ffff:192.0.2.1'],
    ['256.0.0.1', '1.2.3', '::1'],
  ],
  ipv6: [
    ['::', '2001:db8::1', '1:2:3:4:5:6:7:8', '::ffff:192.0.2.1', '1:2:3:4:5:6:7::'],
    ['192.0.2.1', '1::2::3', 'fe80::1%eth0', '1:2:3:4:5:6:7'],
  ],
  cidr: [
    ['192.0.2.1/24', '::/0', '010.0.0.0/08', '2001:db8::/128'],
    ['192.0.2.0', '192.0.2.0/33', '::/129'],
  ],
  mac: [
    ['00:00:5e:00:53:01', '0000.5e00.5301', '00-00-5E-00-53-01-02-03'],
    ['00:00:5e:00:53', '00:00-5e:00:53:01'],
  ],
  uuid: [
    ['ABCDEF01-2345-6789-abcd-ef0123456789', 'abcdef0123456789abcdef0123456789'],
    ['urn:uuid:abcdef01-2345-6789-abcd-ef0123456789'],
  ],
  uuid4: [['abcdef01-2345-4789-abcd-ef0123456789'], ['abcdef01-2345-4789-0bcd-ef0123456789']],
  hexcolor: [['#a0F', 'a0b1c2'], ['#abcd']],
  rgbcolor: [['rgb(0, 128,255)'], ['rgb(0,0,256)']],
  ssn: [['000-00-0000', '000 00 0000'], ['000000000']],
  isbn: [['1-111-11111-1', '978-1111111113'], ['book']],
  creditcard: [['4111 1111 1111 1111'], ['4111']],
  bsonobjectid: [['abcdef0123456789ABCDEF01'], ['abcdef']],
  time: [['noon'], []],
  UUID: [['anything'], []],
};

export const FORMAT_CASES = {
  ...Object.fromEntries(
    Object.entries(FORMAT_SAMPLES).map(([format, [valid, invalid]]) => [
      `format ${format}`,
      { spec: { ...string, format }, valid: [...valid, null], invalid },
    ]),
  ),
  'formats under oneOf and not': {
    spec: defineObject({
      address: { ...string, oneOf: [{ format: 'ipv4' }, { format: 'ipv6' }] },
      other: { ...string, not: { format: 'email' } },
    }),
    valid: [
      { address: '192.0.2.1', other: 'word' },
      { address: '::1', other: 'not @ n address' },
    ],
    invalid: [{ address: 'word' }, { address: '::ffff:192.0.2.1' }, { other: 'a@example.com' }],
  },
};
