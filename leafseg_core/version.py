VERSION = "0.4.2"
BACKUP_FORMAT, BACKUP_VERSION, BACKUP_INDEX = "leafseg-notebook", 1, "notebook.json"
