"""`leafseg review`: the page's own editor on a folder of results, with this Python in place of the browser's."""
