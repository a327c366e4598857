// Each feature registers itself (shell/registry.js). Panels and links appear in this order.
import "./panels/outline.js";
