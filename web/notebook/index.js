// Plugs the notebook into the page.
import { NotebookText } from "lucide-static";
import { addHomeLink, addPanel, onManyPhotos, onPhotoOpened } from "../shell/registry.js";
import { toast } from "../ui/toast.js";
import { listCollections } from "./collections.js";
import { queue } from "./queue.js";
import { reporting } from "./views/acting.js";
import { openNotebook } from "./views/notebook-screen.js";
import { keepPhoto, recordPanel } from "./views/record-panel.js";
import { counted } from "./words.js";

addHomeLink({ label: "Notebook", icon: NotebookText, open: openNotebook });
addPanel(recordPanel);
onPhotoOpened(keepPhoto);
onManyPhotos((files) => {
  openNotebook();
  reporting(queue.addPhotos(files));
});

listCollections().then(
  (collections) => {
    const missing = collections.flatMap(({ expected = [] }) => expected).length;
    const text = `${counted(missing, "chosen photo is", "chosen photos are")} not in the notebook yet.`;
    if (missing) toast(text, { action: "Show", run: openNotebook });
  },
  () => {}, // the notebook says why, when it is used
);
