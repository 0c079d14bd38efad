export interface HubFile {
  name: string;
  size: number;
  /** A SHA-256, or the Git object id by which the hub knows a small file. */
  hash: string;
}

/** One commit of a repository on the hub. */
export interface Snapshot {
  repo: string;
  revision: string;
  license: string | null;
  files: HubFile[];
}

const file = (name: string, size: number, hash: string): HubFile => ({ name, size, hash });

const FLAN_T5_TOKENIZER = [
  file("tokenizer.json", 2_424_064, "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a"),
  file("spiece.model", 791_656, "d60acb128cf7b7f2536e8f38a5b18a05535c9e14c7a355904270e15b0945ea86"),
  file("special_tokens_map.json", 2201, "5c87151ef0f72a99d1f766a4c418bd2a1f90aaa30a8e22fe5eca9641daebb64f"),
];

export const PRESETS = new Map<string, Snapshot>([
  [
    "base",
    {
      repo: "google/flan-t5-base",
      revision: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
      license: "apache-2.0",
      files: [
        file("config.json", 1404, "7c1853dbfa0e4aac093eb109a358b6ab25fe86b7c15185a91322f0ed26f0f940"),
        file("tokenizer_config.json", 2537, "4c55124402e4ce48c7125d04b9af152a125eda9e7c80829f8f99f2ec69f3f68d"),
        ...FLAN_T5_TOKENIZER,
        file("model.safetensors", 990_345_061, "1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8"),
      ],
    },
  ],
  [
    "large",
    {
      repo: "google/flan-t5-large",
      revision: "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a",
      license: "apache-2.0",
      files: [
        file("config.json", 662, "bfa5beeb5a4630a97f043f071b9b5d858c842604cff5db874680f33b56090c8c"),
        file("tokenizer_config.json", 2539, "5d19985330a9123285cc583fc60616d083aa9df7435812b5d8bb3e749f435d56"),
        ...FLAN_T5_TOKENIZER,
        file("model.safetensors", 3_132_668_804, "a9dd06ce490f139af36e9eb77dd3758b4fd07a08a73d5a1abe5ff2591e2d388e"),
      ],
    },
  ],
]);

const SMOLLM2_TOKENIZER = [
  file("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
  file("tokenizer_config.json", 3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
  file("special_tokens_map.json", 655, "2b7379f3ae813529281a5c602bc5a11c1d4e0a99107aaa597fe936c1e813ca52"),
];

/** The base of the shipped story realiser. It has no short name. */
const SMOLLM2: Snapshot = {
  repo: "HuggingFaceTB/SmolLM2-360M-Instruct",
  revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
  license: "apache-2.0",
  files: [
    file("config.json", 846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"),
    ...SMOLLM2_TOKENIZER,
    file("model.safetensors", 723_674_912, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"),
  ],
};

/** The large story realiser. */
export const LARGE_SMOLLM2: Snapshot = {
  repo: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
  revision: "31b70e2e869a7173562077fd711b654946d38674",
  license: "apache-2.0",
  files: [
    file("config.json", 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
    ...SMOLLM2_TOKENIZER,
    file("model.safetensors", 3_422_777_952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"),
  ],
};

/** The base of the checker. */
export const DEBERTA: Snapshot = {
  repo: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
  revision: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
  license: "mit",
  files: [
    file("config.json", 1090, "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57"),
    file("tokenizer.json", 8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
    file("model.safetensors", 368_877_646, "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"),
  ],
};

/** Without a revision, each of these repositories means this commit. */
export const PINNED: readonly Snapshot[] = [...PRESETS.values(), SMOLLM2, LARGE_SMOLLM2, DEBERTA];
