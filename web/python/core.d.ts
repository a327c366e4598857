// The core's types. `python -m tooling.js_types` writes this file from the Python annotations.

export type Bytes = Uint8Array<ArrayBuffer>;

export type Point = [number, number];

export type Stage = "outline" | "leaflets" | "traits" | "species";

export type Result = Photo & Scale & { leaves: Leaf[] };

export type Leaf = Outline & Structure & Traits & Position & Shortlist;

export type Edits = {
  strokes?: Stroke[];
  taps?: number[][];
  leaflets?: LeafletEdits;
  scale?: ScaleSpec;
  traits?: TraitEdits;
  palette?: Palette;
  species?: SpeciesEdits;
  method?: "networks" | "soares-jacobs";
};

export type Bridge = {
  open(keywords: { key: number; rgba: Bytes; columns: number; width: number; height: number; dpi: number | null; dpi_down?: number | null; is_from_camera?: boolean }): Promise<null>;
  close(keywords: { key: number }): Promise<null>;
  advance(keywords: { key: number; edits: Edits; until: Stage }): Promise<Result>;
  aim(keywords: { rgba: Bytes; columns: number }): Promise<Result>;
  method_step(keywords: { key: number; step: "lighting" | "em" | "cut" | "clean-up" }): Promise<Bytes>;
  outline_file(keywords: { key: number }): Promise<string>;
  mask_file(keywords: { key: number }): Promise<Bytes>;
  leaflet_replay(keywords: { key: number; leaf: number }): Promise<Frame[]>;
  colours_along(keywords: { key: number; stroke: Point[] }): Promise<[number, number, number][]>;
  set_packs(keywords: { packs: (Bytes | null)[] }): Promise<null>;
  species_drawings(keywords: { key: number; leaf: number }): Promise<Drawings>;
  point_in_leaf(keywords: { key: number; leaf: number }): Promise<Point>;
  species_card(keywords: { name: string; language: "en" | "fr" | "de" | "es" }): Promise<Card | null>;
  name_together(keywords: { leaves: Shortlist[]; language: "en" | "fr" | "de" | "es" }): Promise<Shortlist>;
  catalogue(keywords: { pack?: Bytes | null; language?: "en" | "fr" | "de" | "es" }): Promise<Catalogue>;
  leaf_pack(keywords: { key: number; leaf: number }): Promise<Bytes>;
  leaf_drawing(keywords: { key: number; leaf: number }): Promise<string>;
  join_packs(keywords: { header: Header; trees: TaughtTree[] }): Promise<Bytes>;
  pack_contents(keywords: { pack: Bytes }): Promise<Contents>;
  split_pack(keywords: { pack: Bytes }): Promise<Bytes>;
  refreshed_pack(keywords: { pack: Bytes; header?: Header | null }): Promise<Bytes>;
  sample_ids(keywords: { names: string[]; pattern: string }): Promise<(string | null)[]>;
  start_export(keywords: { job: string; kind: "leaves.xlsx" | "leaves.csv" | "samples.csv" | "methods.txt" | "backup" | "shapes" | "masks"; with_location: boolean; sheet?: UserFile | null }): Promise<null>;
  export_record(keywords: { job: string; record: Record<string, unknown>; analysis: Bytes; pictures: Pictures }): Promise<Bytes>;
  finish_export(keywords: { job: string; index: Record<string, unknown>; files: Record<string, Bytes> }): Promise<Bytes>;
  export_notes(keywords: { job: string }): Promise<string[]>;
};

export type Candidate = {
  label: string;
  name: string;
  common_name: string | null;
  genus: string | null;
  probability: number;
  reasons: string[];
  reasons_agree: boolean[];
  taught: boolean;
};

export type Card = {
  label: string;
  name: string;
  common_name: string | null;
  genus: string | null;
  build: string;
  drawing: string;
  other_names: string[];
  regions: string[];
  leaf: string;
  other_signs: string;
  on_twig: string;
  home: string;
  link: string;
  look_alikes: LookAlike[];
};

export type Catalogue = {
  title: string;
  id: string;
  with_built_in: boolean;
  species: SpeciesEntry[];
};

export type Caution = {
  figure: "size" | "leaflets" | "eaten" | "disease";
  message: string;
};

export type Confirmation = {
  at: Point;
  name: string;
  common_name: string | null;
};

export type Confirmed = {
  name: string;
  common_name: string | null;
};

export type Contents = {
  title: string;
  id: string;
  with_built_in: boolean;
  trees: ListedTree[];
};

export type Drawings = {
  own?: string;
  typical?: Record<string, string>;
};

export type Frame = {
  stage: string;
  axis: Point[];
  rings: Point[][];
};

export type Header = {
  title: string;
  id: string;
  with_built_in: boolean;
};

export type Leaflet = {
  outline: Point[];
  base: Point;
  apex: Point;
  overlap: number;
};

export type LeafletEdits = {
  added?: Point[];
  removed?: Point[];
  confirmed?: Point[];
  arrangements?: ([Point, "simple" | "trifoliate" | "pinnate" | "palmate" | "bipinnate" | "needles"])[];
  set_aside?: Record<string, LeafletTaps>;
};

export type LeafletTaps = {
  added?: Point[];
  removed?: Point[];
  confirmed?: Point[];
  arrangements?: ([Point, "simple" | "trifoliate" | "pinnate" | "palmate" | "bipinnate" | "needles"])[];
};

export type LeafletTraits = {
  leaflet: number | null;
  overlaps: boolean | null;
  area_cm2: number | null;
  area_px: number | null;
  stalk_length_cm: number | null;
  stalk_length_px: number | null;
  length_cm: number | null;
  length_px: number | null;
  width_cm: number | null;
  width_px: number | null;
  perimeter_cm: number | null;
  perimeter_px: number | null;
  solidity: number | null;
  circularity: number | null;
  mean_colour: string | null;
  colour_l: number | null;
  colour_a: number | null;
  colour_b: number | null;
  hole_count: number | null;
  holes_cm2: number | null;
  holes_px: number | null;
  eaten_percent: number | null;
  margin_estimate_cm2: number | null;
  margin_estimate_px: number | null;
  eaten_estimate_percent: number | null;
  lesion_percent: number | null;
  dead_percent: number | null;
  yellowed_percent: number | null;
  lesion_count: number | null;
};

export type Lesion = {
  lesion: number | null;
  leaflet: number | null;
  area_cm2: number | null;
  area_px: number | null;
  dead_share: number | null;
  x_px: number | null;
  y_px: number | null;
};

export type ListedTree = {
  label: string;
  scientific: string;
  common: string;
  drawings: string[];
  sizes: number[];
};

export type LookAlike = {
  label: string;
  name: string;
  common_name: string | null;
  genus: string | null;
  build: string;
  drawing: string;
  other_names: string[];
  regions: string[];
  leaf: string;
  other_signs: string;
};

export type Measured = {
  length: Point[];
  width: Point[];
  junction: Point;
  apex: Point;
  blade: Point[];
  stalk: Point[] | null;
  teeth: Point[];
  is_gap: boolean[];
  margins: Point[][];
  found_margins: number;
  rejected_margins: Point[][];
  veins: Point[][];
  lesions: Point[][];
  dead: Point[][];
  leaflets: Spans[];
};

export type OpeningEdit = {
  at: Point;
  is_gap: boolean;
};

export type Outline = {
  outline: Point[];
  holes: Point[][];
  area_px: number;
};

export type Palette = {
  healthy?: [number, number, number][];
  diseased?: [number, number, number][];
};

export type Photo = {
  version: string;
  width: number;
  height: number;
  method: "networks" | "soares-jacobs";
  plain_background: boolean;
  warnings: Warning[];
  set_aside: Point[][];
};

export type Pictures = {
  name?: string;
  photo?: Bytes;
  thumbnail?: Bytes;
  rgba?: Bytes;
  columns?: number;
};

export type Position = {
  reading_order: number;
  x_px: number;
  y_px: number;
  corrected: boolean;
};

export type Scale = {
  scale_origin: string | null;
  scale: string | null;
  scale_marks: Point[];
  scale_marks_kind: "sheet" | "dots" | "a4" | "letter" | "dpi" | "ruler" | "square" | "disc" | "area" | "fixed";
  scale_objects: Point[][];
  scale_bar: ScaleBar | null;
  scale_matrix: number[][] | null;
};

export type ScaleBar = {
  cm: number;
  line: Point[];
};

export type ScaleSpec = {
  kind?: "sheet" | "dots" | "a4" | "letter" | "dpi" | "ruler" | "square" | "disc" | "area" | "fixed";
  size?: number | null;
  marks?: Point[];
  check_cm?: number | null;
  colour?: string | null;
  needs_sheet?: boolean;
};

export type Shortlist = {
  confident: boolean;
  verdict: "species" | "genus" | "unsure" | "unknown";
  genus: string | null;
  genus_common_name: string | null;
  outline_doubted: boolean;
  region: "europe" | "north-america" | null;
  confirmed: Confirmed | null;
  species: Candidate[];
};

export type Spans = {
  length: Point[];
  width: Point[];
};

export type SpeciesEdits = {
  region?: "europe" | "north-america" | null;
  language?: "en" | "fr" | "de" | "es";
  confirmed?: Confirmation[];
  updates?: number;
};

export type SpeciesEntry = {
  label: string;
  name: string;
  common_name: string | null;
  genus: string | null;
  build: string;
  drawing: string;
  other_names: string[];
  regions: string[];
};

export type Stroke = {
  points: Point[];
  radius: number;
  is_leaf: boolean;
};

export type Structure = {
  arrangement: "simple" | "trifoliate" | "pinnate" | "palmate" | "bipinnate" | "needles";
  leaflet_count: number | null;
  leaflet_doubt: string | null;
  axis: Point[];
  leaflets: Leaflet[];
  leaflet_shape: Record<string, unknown> | null;
  compound_model: Record<string, unknown> | null;
};

export type TaughtTree = {
  label: string;
  scientific: string;
  common: string;
  leaves: Bytes[];
};

export type TraitEdits = {
  junctions?: Point[];
  openings?: OpeningEdit[];
  margins?: Point[][];
  rejected?: Point[];
  apexes?: Point[];
  feet?: Point[];
};

export type Traits = {
  area_cm2: number | null;
  area_px: number | null;
  area_with_holes_cm2: number | null;
  area_with_holes_px: number | null;
  blade_area_cm2: number | null;
  blade_area_px: number | null;
  stalk_length_cm: number | null;
  stalk_length_px: number | null;
  length_cm: number | null;
  length_px: number | null;
  width_cm: number | null;
  width_px: number | null;
  perimeter_cm: number | null;
  perimeter_px: number | null;
  solidity: number | null;
  circularity: number | null;
  mean_colour: string | null;
  colour_l: number | null;
  colour_a: number | null;
  colour_b: number | null;
  hole_count: number | null;
  holes_cm2: number | null;
  holes_px: number | null;
  eaten_percent: number | null;
  gaps_cm2: number | null;
  gaps_px: number | null;
  margin_estimate_cm2: number | null;
  margin_estimate_px: number | null;
  eaten_estimate_percent: number | null;
  much_eaten: boolean | null;
  lesion_percent: number | null;
  dead_percent: number | null;
  yellowed_percent: number | null;
  lesion_count: number | null;
  disease_taught: boolean | null;
  white_balanced: boolean | null;
  midrib_length_cm: number | null;
  midrib_length_px: number | null;
  venation: string | null;
  too_thin: boolean | null;
  px_per_cm: number | null;
  blade_shape: string | null;
  base_shape: string | null;
  apex_shape: string | null;
  margin_type: string | null;
  relative_width: number | null;
  widest_at: number | null;
  base_angle: number | null;
  apex_angle: number | null;
  lobes: number | null;
  teeth: number | null;
  tooth_height: number | null;
  tooth_spacing: number | null;
  tooth_sharpness: number | null;
  cautions: string | null;
  caution_notes: Caution[];
  description: string | null;
  descriptors: Record<string, Record<string, number | null>>;
  leaflet_traits: LeafletTraits[];
  lesions: Lesion[];
  measured: Measured;
};

export type UserFile = {
  name: string;
  data: Bytes;
};

export type Warning = {
  code: string;
  message: string;
  leaf: number | null;
};
