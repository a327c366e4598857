// Plugs the notebook into the page.
import { NotebookText } from "lucide-static";
import { addHomeLink, addPanel, onManyPhotos, onPhotoOpened } from "../shell/registry.js";
import { queue } from "./queue.js";
import { reporting } from "./views/acting.js";
import { openNotebook } from "./views/notebook-screen.js";
import { keepPhoto, recordPanel, reviewPanel } from "./views/record-panel.js";

addHomeLink({ label: "Notebook", icon: NotebookText, open: openNotebook });
addPanel(recordPanel);
addPanel(reviewPanel);
onPhotoOpened(keepPhoto);
onManyPhotos((files) => {
  openNotebook();
  reporting(queue.addPhotos(files));
});
