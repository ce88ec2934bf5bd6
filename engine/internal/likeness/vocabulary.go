package likeness

import "strings"

// A wordKind says how much a word tells about who is meant. The lists below stand in for what a small CRM cannot teach.
type wordKind uint8

const (
	rareWord wordKind = iota
	linkWord
	fillerWord
	tradeWord
	placeWord
	firstName
	commonSurname
)

var kinds = func() map[string]wordKind {
	all := map[string]wordKind{}
	for kind, list := range [...]string{
		linkWord: linkWords, fillerWord: fillerWords + titleWords, tradeWord: tradeWords,
		placeWord: placeWords, firstName: firstNames, commonSurname: commonSurnames,
	} {
		for word := range strings.FieldsSeq(list) {
			if all[word] == rareWord {
				all[word] = wordKind(kind)
			}
		}
	}
	return all
}()

var titles = setOf(titleWords)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// shortForms are the abbreviations that are not the start of their word, without their dots.
var shortForms = map[string]string{
	"flli": "fratelli", "fratt": "fratelli", "slle": "sorelle", "sigra": "sig", "signa": "sig", "dottssa": "dott",
	"drssa": "dott", "profssa": "prof", "cia": "compagnia", "cnia": "compagnia", "gebr": "gebruder", "bros": "brothers",
}

const linkWords = `e ed di del dell della delle dello dei degli da dal dall dalla il lo la i gli le l d in per con al all alla
nel nell nella sul sull sulla su and the of und et`

const titleWords = ` sig signor signora dott dottor dottore dottoressa dr ing ingegner ingegnere geom geometra arch architetto
avv avvocato rag ragionier prof cav comm mr mrs ms herr frau`

const fillerWords = `ditta impresa imprese imp azienda az societa soc sociale sociali studio gruppo group fratelli sorelle figli
figlio eredi soci socio associati associato associazione ass compagnia company individuale spett spettabile rti ati rtp rt
mandataria mandante capogruppo sede filiale unico gebruder brothers`

const tradeWords = `abbigliamento acciai acqua acque agenzia agraria agricola agricolo agriturismo albergo alimentare alimentari
ambientale ambientali ambiente amministrazione antincendio appalti architetti architettura arredamenti arredamento arredi arredo arte
arti artigiana artigiani ascensori asfalti assicurazione assicurazioni assistenza attrezzature auto autofficina automazione automazioni
autonoleggio autoservizi autotrasporti banca bar beton bio broker building business caffe calcestruzzi calzature cantieri cantina
carburanti carni carpenteria carpenterie carrozzeria carta cartoleria casa caseificio cave center centrale centro ceramiche chimica
civile civili cliente clima club commerciale commercio communication computer comune comunicazione comunicazioni condominio
conglomerati consorzio construction consulenza consulenze consulting costruttori costruzione costruzioni culturale cultura data
dentistico design digital distribuzione eco ecologia ecologica edil edile edili edilizia edilizie editore editoriale editrice edizioni
elettrica elettriche elettrici elettro elettromeccanica elettronica energia energie energy engineering enterprise estetica euro
europa europe europea eventi export fabbrica facility falegnameria farmaceutici farmacia ferramenta ferro finanziaria fiori fondazione
fonderia food formazione forniture foto garage garden gas gelateria general generale generali gestione gestioni giardini global gomme
grafica grafiche green holding home hotel idraulica idro immobiliare impianti impiantistica import industria industriale industriali
industrie infissi informatica infrastrutture ingegneria ingrosso insurance international internazionale istituto ital italia italiana
italiane italiano italy lab laboratori laboratorio lavanderia lavorazione lavorazioni lavori lavoro legale legnami legno libreria
linea logistica macchine macelleria management manutenzione manutenzioni marketing market marmi materiali meccanica meccaniche media
medica medical metal metalli metalliche mobili moda montaggi motori movimento multiservice multiservizi nazionale net network new
noleggi noleggio nord nuova nuovo office officina officine opere osteria ottica panificio parrocchia partners pasticceria pavimenti
pavimentazioni petroli pizzeria plast plastica point prefabbricati prodotti produzione produzioni professionale progettazione progetti
progetto project pubblicita pulizia pulizie punto restauri restauro ricambi ricerca ristorante ristorazione ristrutturazioni
salumificio sanitaria scavi scuola security segnaletica serramenti service services servizi servizio shop sicurezza sistema sistemi
software solution solutions soluzioni spedizioni sport sportiva spurghi stabile stampa store stradale stradali strade sud est ovest
supermercati supermercato sviluppo system systems tabaccheria team tec tech technologies technology tecnica tecnici tecnico tecno
tecnologica tecnologici tecnologie termica termo termoidraulica terra tessile tipografia tour trade trading trasporti trattoria travel
turismo ufficio universita verde vetreria viaggi vigilanza vini vivai web bau handel technik`

const placeWords = `san santa sant santo abruzzo basilicata calabria campania emilia romagna friuli lazio liguria lombardia marche
molise piemonte puglia sardegna sicilia toscana trentino umbria veneto veneta lombarda adriatica ancona aosta bari bergamo bologna
bolzano brescia cagliari catania como ferrara firenze genova gorizia lecce livorno milano modena monza napoli novara padova palermo
parma pavia perugia pescara piacenza pisa pordenone prato ravenna reggio rimini roma salerno siena taranto torino trento treviso
trieste udine varese venezia verona vicenza`

const firstNames = `adriano alberto aldo alessandra alessandro alessia alessio alfonso alfredo andrea angela angelo anna antonella
antonino antonio barbara bruno carla carlo carmelo carmine caterina cesare chiara ciro claudia claudio cristian cristina daniela daniele
dario davide diego domenico donato elena elisa elisabetta emanuela emanuele emilio enrico enzo ernesto ettore fabio fabrizio federica
federico filippo flavio franca francesca francesco franco gabriele gabriella gaetano gennaro giacomo giancarlo gianfranco gianluca
gianni gino giorgia giorgio giovanna giovanni giulia giuliana giuliano giulio giuseppe giuseppina guido ivan laura leonardo lorenzo luca
lucia luciana luciano lucio luigi luigia luisa manuela marcello marco maria marina marino mario marta martina massimiliano massimo matteo
mattia maurizio mauro michela michele mirko monica nicola paola paolo pasquale patrizia piero pietro raffaele raffaella renato renzo
riccardo rita roberta roberto rocco rosa rosario salvatore sandra sandro sara sebastiano sergio silvia silvio simona simone stefania
stefano teresa tommaso ugo umberto valentina valerio vincenzo vito vittorio walter`

const commonSurnames = `amato barbieri bianchi bianco caruso colombo conte conti coppola costa esposito fabbri ferrari ferraro
ferri fontana galli gallo gatti gentile giordano grasso greco leone lombardi lombardo longo mancini mariani marini martini martinelli
moretti morelli parisi pellegrini ricci rinaldi rizzi rizzo romano rossi russo sala santoro serra testa villa vitale`
