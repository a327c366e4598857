// Each feature registers itself (shell/registry.js). Panels and links appear in this order.
import "./notebook/index.js";
import "./panels/outline.js";
import "./panels/leaflets.js";
import "./panels/scale.js";
import "./panels/traits.js";
import "./panels/leaf-table.js";
import "./panels/species.js";
import "./viewfinder/viewfinder.js";
